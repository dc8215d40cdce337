"""Frequent itemsets, and the rules that they hold."""
