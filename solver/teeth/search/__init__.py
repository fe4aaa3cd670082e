"""The search among repeated edges. `strategy` chooses from the methods; `partial` serves when none can win.

The innermost loops write out `square`'s arithmetic, because a call there costs more than the work.
"""
