"""Who posts, who is silent, who asks for the moderator, and who breaks the rules of conduct."""
