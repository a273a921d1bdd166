"""What is rising in technology and culture, and which projects exist already."""
