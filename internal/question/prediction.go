package question

// Prediction is the model's verdict on one image.
type Prediction struct {
	// Unnameable is the model's decision, and UnnameableChance the probability behind it.
	Unnameable       bool
	UnnameableChance float64
	// Guesses holds one guess for each question that has labels or names to learn from,
	// whether or not the image is thought unnameable.
	Guesses []Guess
}

// Guess is the model's answer to one question, with how sure it is.
type Guess struct {
	Answer
	// Confidence is the calibrated chance that Class is right.
	Confidence float64
	// Ranked lists the few likeliest classes, Class first.
	Ranked []ClassChance
	// SD is the calibrated standard deviation of Value.
	SD float64
	// PointConfidence runs from 0 to 1 for each of Points.
	PointConfidence []float64
	// FromNames says that the guess rests on the question's wording alone: no label has taught or tested it.
	FromNames bool
}

// Accept returns the answer that is stored when a guess is accepted.
func (g Guess) Accept() Answer {
	g.Certainty = max(g.Confidence, g.SD)
	return g.Answer
}

// Guess returns the guess that an accepted answer came from.
func (q *Question) Guess(accepted Answer) Guess {
	if q.Traits().HasRange {
		return Guess{Answer: accepted, SD: accepted.Certainty}
	}
	return Guess{Answer: accepted, Confidence: accepted.Certainty}
}

// Chance returns the chance that a class is right, or that a tag applies. It is 0 for one that is not ranked.
func (g Guess) Chance(class ClassID) float64 {
	for _, ranked := range g.Ranked {
		if ranked.Class == class {
			return ranked.Chance
		}
	}
	if class == g.Class && class != 0 {
		return g.Confidence
	}
	return 0
}

// ClassChance is a class and the chance that it is the right one.
type ClassChance struct {
	Class  ClassID
	Chance float64
}

// For returns the guess at a question.
func (p Prediction) For(q QuestionID) (Guess, bool) {
	for _, g := range p.Guesses {
		if g.Question == q {
			return g, true
		}
	}
	return Guess{}, false
}

// Answers returns the guesses as plain answers.
func (p Prediction) Answers() Answers {
	answers := make(Answers, len(p.Guesses))
	for i, g := range p.Guesses {
		answers[i] = g.Answer
	}
	return answers
}
