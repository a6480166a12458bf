"""What each parameter means, for a reader who has never seen erviz."""

PARAMETERS = {
    "sigma": "How far an alias typically lies from its entity's true position.",
    "concentration": "How readily an entity takes on another alias. Larger expects more of them.",
    "discount": "How many of an entity's aliases are expected to be seldom used. 0 is fewest.",
    "mean_degree": "How many others an entity is expected to deal with.",
    "prior": "Where entities should lie: round a centre (gaussian), or anywhere (uniform).",
    "network": "Which formula weighs who appears with whom.",
    "objects": "The number of entities, taken as known.",
    "edge_probability": "The chance that two entities deal with each other, taken as known.",
    "rate": "The mean number of dealings between two that do, taken as known.",
    "newcomers": "How readily a name is taken for somebody new. Larger gives more entities.",
    "namesakes": "Whether rows with the very same name may be different entities.",
    "population": "How many people the names were drawn from. More makes namesakes likelier.",
    "method": "Whether every grouping is weighed (exact), or a random sample of them (sampled).",
    "effort": "How long the sampling ran. 1 is the usual length.",
    "seed": "Fixes the random numbers, so that the same result can be had again.",
}
