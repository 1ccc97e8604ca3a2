"""What every decision of the host shares: its situation, its questions, its clock and the end of a phase."""
