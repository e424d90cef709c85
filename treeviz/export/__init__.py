"""The forms in which a tree leaves: rules, programs, saved trees and handouts."""
