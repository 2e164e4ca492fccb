from shapley_core.survey.language.scales import leaning

__all__ = ["leaning"]
