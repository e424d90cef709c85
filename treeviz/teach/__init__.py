"""Lectures, questions, their marking, and quizzes."""
