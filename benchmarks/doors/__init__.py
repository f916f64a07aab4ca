"""Each interface as its user meets it. A door has a method for every feature that it offers.

A method returns when the user has the whole answer, and fails if that is not the answer expected.
"""
