from solver.photo.finding.survey import Survey


def likeness(survey: Survey) -> float:
    return len(survey.pieces)
