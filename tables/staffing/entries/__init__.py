from tables.staffing.entries import duty, grades, rota

__all__ = ["duty", "grades", "rota"]
