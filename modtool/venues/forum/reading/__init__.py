"""From a forum's pages, live or saved, to a thread's posts."""
