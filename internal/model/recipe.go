package model

import (
	"context"
	"math"
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
	"labeler/internal/simd"
)

// recipe is a question's prior: its features, kernel and noise.
type recipe struct {
	features features
	kernel   al.Kernel
	noise    float32
}

// features are blocks side by side, each scaled by the root of its relevance, and together of unit length.
type features []weightedBlock

type weightedBlock struct {
	ID        blockID `json:"id"`
	Relevance float64 `json:"relevance"`
}

// of returns a row for each item, which the caller must not change.
func (f features) of(items batch) al.Matrix {
	first := items.block(f[0].ID)
	if len(f) == 1 {
		return first
	}
	parts := make([]al.Matrix, len(f))
	width := 0
	for k, weighted := range f {
		parts[k] = items.block(weighted.ID)
		width += parts[k].Cols
	}
	x := al.NewMatrix(first.Rows, width)
	for i := range x.Rows {
		rest := x.Row(i)
		for k, part := range parts {
			simd.Scale(rest[:part.Cols], float32(math.Sqrt(f[k].Relevance)), part.Row(i))
			rest = rest[part.Cols:]
		}
		al.Normalize(x.Row(i))
	}
	return x
}

// chooseRecipes returns a recipe for each question of a group, which have the same
// kind and nearly the same labelled rows. Those given the same pointer share a task.
func chooseRecipes(ctx context.Context, pool *Pool, group question.Questions, examples []Example, o Options) ([]*recipe, error) {
	if o.Model == Auto {
		return tunedRecipes(ctx, pool, group, examples), ctx.Err()
	}
	return slices.Repeat([]*recipe{plainRecipe(pool, o.Model)}, len(group)), ctx.Err()
}

// plainRecipe is the papers' model, with fixed hyperparameters.
func plainRecipe(pool *Pool, model string) *recipe {
	r := &recipe{features: features{{pool.token(centred), 1}}, kernel: al.RBF{Gamma: 1}, noise: 0.1}
	if model == "linear" || model == "lsr" {
		r.kernel = al.Linear{Bias: 1}
	}
	return r
}
