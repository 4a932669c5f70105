"""Loads the compiled code of simulation, so that a worker's first job is as quick as the rest."""

from vicinage.stats.neighborhoods.consensus import Consensus
from vicinage.stats.neighborhoods.evaluate import evaluate
from vicinage.stats.neighborhoods.forecast import Forecast, People
from vicinage.stats.neighborhoods.predict import predict
from vicinage.stats.neighborhoods.warm_up import fit_a_street


def rehearse() -> None:
    fit = fit_a_street()
    (street,) = fit.samples
    few = street.drawings.select([0])
    predict(Forecast(fit.model, street, People(few.respondents, few.homes), simulations=10, seed=0))
    evaluate(fit.model, street, few, seed=0, radius=100, simulations=10)
    Consensus(fit.model, street, seed=0).together(few.homes)
