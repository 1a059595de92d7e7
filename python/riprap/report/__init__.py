"""Turns result folders into one HTML file that works offline. It draws what was recorded, and computes no physics."""
