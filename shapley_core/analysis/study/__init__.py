"""What is saved: a survey's preparation, its analyses and their deck."""
