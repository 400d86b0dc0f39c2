package learn

import (
	"math"

	"labeler/internal/al"
	"labeler/internal/schema"
)

// calibration turns a task's posterior into chances and standard deviations. It never changes once made.
type calibration struct{}

// calibrate is called by Fit once the task's model has its labels.
func calibrate(*task) calibration { return calibration{} }

// needsVariance says whether the methods below read the posterior's variances.
func (calibration) needsVariance() bool { return true }

// classChances returns the chance of each of t.classes at image i, given that it is nameable.
func (calibration) classChances(t *task, p al.Posterior, i int) []float64 {
	wins := make([]float32, len(t.classes))
	al.WinChances(wins, t.classMeans(p, i), (p.Variance(i, al.FirstAnswer)+t.model.Noise())/4)
	chances := make([]float64, len(wins))
	for c, win := range wins {
		chances[c] = float64(win)
	}
	return chances
}

// unnameableChance compares the unnameable output with its strongest rival.
func (calibration) unnameableChance(t *task, p al.Posterior, i int) float64 {
	unnameable := max(p.Mean(i, al.Unnameable), 0)
	rival := p.Mean(i, al.Ones) - unnameable
	if t.kind() == schema.Classes {
		rival = 0
		for _, mean := range t.classMeans(p, i) {
			rival = max(rival, mean)
		}
	}
	return float64(unnameable / (unnameable + max(rival, 1e-6)))
}

// sd is in the unit of the output's targets.
func (calibration) sd(t *task, p al.Posterior, i, output int) float64 {
	return math.Sqrt(t.moments[output].variance() * float64(p.Variance(i, output)+t.model.Noise()))
}
