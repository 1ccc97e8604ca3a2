"""Submissions -> resolution -> deaths, results and reasons."""
