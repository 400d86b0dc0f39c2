package model

import (
	"context"
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

// recipe is a question's prior: its features, kernel and noise.
type recipe struct {
	features features
	kernel   al.Kernel
	noise    float32
}

// chooseRecipes returns a recipe for each question of a group, which have the same
// kind and nearly the same labelled rows. Those given the same pointer share a model.
func chooseRecipes(ctx context.Context, pool *Pool, group question.Questions, examples []Example, o Options) ([]*recipe, error) {
	if o.Model == Auto {
		return tunedRecipes(ctx, pool, group, examples), ctx.Err()
	}
	return slices.Repeat([]*recipe{plainRecipe(pool, o.Model)}, len(group)), ctx.Err()
}

// plainRecipe is the papers' model, with fixed hyperparameters.
func plainRecipe(pool *Pool, model string) *recipe {
	r := &recipe{features: pool.plain, kernel: al.RBF{Gamma: 1}, noise: 0.1}
	if model == "linear" || model == "lsr" {
		r.kernel = al.Linear{Bias: 1}
	}
	return r
}
