"""A PDF's prose: pages give lines, margins are cleared, and the rest is ordered and joined."""
