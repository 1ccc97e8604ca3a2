"""The posts and PMs that the game file calls for, and keeping the outbox in line with it."""
