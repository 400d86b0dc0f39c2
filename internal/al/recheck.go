package al

import "slices"

// recheckedRefusals is how many refusals, the latest, may be rechecked.
const recheckedRefusals = 32

// loneliestRefusal guards against a slip of the hand that would bury a whole kind of image, since
// auto keeps away from whatever looks refused. It finds the refusal that has the most candidates
// nearer to it than any other label, and returns how near each is. It is nil if all have few.
func loneliestRefusal(l *Learner) []float32 {
	x, y := l.model.Labels()
	refused := slices.DeleteFunc(Sequence(0, y.Rows), func(i int) bool { return y.At(i, Refused) == 0 })
	refused = refused[max(len(refused)-recheckedRefusals, 0):]
	toLabels := Product(x.Gather(refused), x)
	toCandidates := Product(x.Gather(refused), l.work.x.Slice(0, l.candidates))
	var loneliest []float32
	most := graphNeighbours
	for k, i := range refused {
		toLabels.Row(k)[i] = -1
		nearestLabel := slices.Max(toLabels.Row(k))
		nearer := 0
		for _, closeness := range toCandidates.Row(k) {
			if closeness > nearestLabel {
				nearer++
			}
		}
		if nearer > most {
			loneliest = toCandidates.Row(k)
			most = nearer
		}
	}
	return loneliest
}
