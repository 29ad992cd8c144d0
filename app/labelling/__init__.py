"""What people label, and their labels."""
