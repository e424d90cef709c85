"""This package is the library's public interface. Whatever it offers must keep working."""
