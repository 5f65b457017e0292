"""Control of the model: procedures, executor, engines, claims, tools and the run store."""
