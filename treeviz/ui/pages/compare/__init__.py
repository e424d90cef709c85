"""The Compare pages set criteria side by side, as trees and as curves."""
