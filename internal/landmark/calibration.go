package landmark

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"labeler/internal/stats"
)

// A point is near the truth within nearShare of the animal's length, and within nearLimit of the image's diagonal.
const nearShare, nearLimit = 0.1, 0.02

// Before any label, the weights of an estimate's signs and their standard deviations, and that of a point's own offset.
var (
	priorWeights    = []float64{0.3, 0.5, 1.5, 4}
	priorDeviations = []float64{1, 0.2, 0.4, 0.5}
)

const offsetDeviation = 0.6

// Below a score of wholeAnimal, even a clear peak may not be on the animal.
const wholeAnimal = 0.6

// calibration turns an estimate into the chance that it is near the truth, by logistic regression.
// It holds the weights of the signs, and then an offset for each point.
type calibration []float64

// trial is an estimate that was made without its image's label.
type trial struct {
	point    int
	estimate estimate
	near     bool
}

func (e estimate) signs() []float64 {
	chance := clamp(e.chance, 0.005, 0.995)
	return []float64{1, math.Log(chance / (1 - chance)), math.Log(clamp(e.height, 0.01, 1.3)), math.Log(clamp(e.score/wholeAnimal, 0.01, 1))}
}

func (c calibration) logistic(point int, e estimate) float64 {
	return stats.Logistic(floats.Dot(e.signs(), c[:len(priorWeights)]) + c[len(priorWeights)+point])
}

// chance is never above that of the point's being visible.
func (c calibration) chance(point int, e estimate) float64 {
	if e.hidden {
		return min(c.logistic(point, e), e.chance)
	}
	return c.logistic(point, e)
}

// calibrate finds the most probable weights by Newton's method.
func calibrate(trials []trial, points int) calibration {
	signs := len(priorWeights)
	prior := slices.Concat(priorWeights, make([]float64, points))
	c := calibration(slices.Clone(prior))
	for range 25 {
		gradient, hessian := mat.NewVecDense(len(c), nil), mat.NewSymDense(len(c), nil)
		for i := range c {
			deviation := offsetDeviation
			if i < signs {
				deviation = priorDeviations[i]
			}
			gradient.SetVec(i, (prior[i]-c[i])/(deviation*deviation))
			hessian.SetSym(i, i, 1/(deviation*deviation))
		}
		for _, t := range trials {
			chance := c.logistic(t.point, t.estimate)
			miss := -chance
			if t.near {
				miss++
			}
			values, columns := append(t.estimate.signs(), 1), []int{0, 1, 2, 3, signs + t.point}
			for a, i := range columns {
				gradient.SetVec(i, gradient.AtVec(i)+miss*values[a])
				for b, j := range columns[:a+1] {
					hessian.SetSym(i, j, hessian.At(i, j)+chance*(1-chance)*values[a]*values[b])
				}
			}
		}
		var step mat.VecDense
		if step.SolveVec(hessian, gradient) != nil {
			break
		}
		// Short steps cannot overshoot.
		floats.AddScaled(c, min(1, 0.5/step.Norm(math.Inf(1))), step.RawVector().Data)
	}
	return c
}
