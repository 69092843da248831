"""What instructors and TAs use: setting, handing out, grading and marking. A handout carries none of it."""
