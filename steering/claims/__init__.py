"""Typed claims, the gate that admits them and the verifier that checks them."""
