"""Stays, their identity, their installments and the money that belongs to them."""
