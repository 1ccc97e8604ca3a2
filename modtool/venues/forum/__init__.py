"""Web forums: `reading` turns a URL or a file into posts, `accounts` acts as a member, and `engines` tells how."""
