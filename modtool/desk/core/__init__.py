"""What every page shares: routes, forms, the frame, the guard and the way from a plan to the game."""
