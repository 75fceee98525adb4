"""Running a tournament. The brackets' own logic is in dicefight.brackets."""
