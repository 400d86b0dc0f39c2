package al

// weighByClosestDecision is weighByGap for outputs that are each a yes or a no. An image is
// in as much doubt as its closest decision, whose gap is the size of its mean for ±1 targets.
func weighByClosestDecision(l *Learner, doubt []float32, turn int) {
	ones := l.mean.Row(Ones)
	gaps := filled(len(doubt), 1)
	for output := FirstAnswer; output < l.mean.Rows; output++ {
		for j, mean := range l.mean.Row(output) {
			gaps[j] = min(gaps[j], abs(2*mean-ones[j]))
		}
	}
	weighByGap(doubt, gaps, sharpnessAt(l, turn))
}

// sharpnessAt is how steeply doubt falls off with the gap, after so many picks.
func sharpnessAt(l *Learner, turn int) float32 {
	beyondCover := max(turn-coveringLabelsEach*l.answers(), 0)
	return min(1+float32(beyondCover)/sharpeningLabels, maxSharpness)
}
