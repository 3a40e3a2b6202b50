from tables.breaks.operations.cells import apply_plan, lock_cell, set_cell, undo
from tables.breaks.operations.house import change_break_rules, plan_table

__all__ = ["apply_plan", "change_break_rules", "lock_cell", "plan_table", "set_cell", "undo"]
