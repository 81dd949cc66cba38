"""SPLICE (Zhu, Peng, Pradhan and Zeldes, 2024): recover singletons, detect mentions, then link them."""
