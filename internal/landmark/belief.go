package landmark

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// How much a peak's height, a point's usual place, a link and a shared peak count, as powers of their likelihoods.
	heightWeight = 3.0
	placeWeight  = 0.3
	linkWeight   = 0.8
	sharingCost  = 4.0
	sweeps       = 10
	// A point that was hidden in half the labels is called hidden below this share of its usual peak.
	hiddenBelow = 0.3
	// neverHidden is how many labels' worth of doubt remains about a point that was always seen.
	neverHidden = 0.1
)

// belief is a point's peaks, with the chance of each and, last, of its being hidden.
// The peaks' heights are shares of the point's usual one.
type belief struct {
	peaks   []peak
	chances []float64
}

func (b belief) hidden() float64 { return b.chances[len(b.peaks)] }

// pair is how well each choice for one point goes with each for another, with the messages that they pass.
type pair struct {
	from, to int
	fit      [][]float64
	// forward and back are logarithms.
	forward, back []float64
}

// believe weighs the peaks against the layout, by belief propagation.
func (l layout) believe(peaks [][]peak) []belief {
	scores := make([][]float64, len(peaks))
	for k, p := range l.Places {
		if p.Seen == 0 {
			peaks[k] = nil
		}
		scores[k] = p.scores(peaks[k])
	}
	pairs := l.pairs(peaks)
	for range sweeps {
		for _, p := range pairs {
			pass(p.forward, scores[p.to], scores[p.from], p.back, func(to, from int) float64 { return p.fit[from][to] })
			pass(p.back, scores[p.from], scores[p.to], p.forward, func(from, to int) float64 { return p.fit[from][to] })
		}
	}
	beliefs := make([]belief, len(peaks))
	for k := range beliefs {
		beliefs[k] = belief{peaks[k], softmax(scores[k])}
	}
	return beliefs
}

// scores returns the log odds of each choice, without the other points.
func (p place) scores(peaks []peak) []float64 {
	scores := make([]float64, len(peaks)+1)
	for i, peak := range peaks {
		scores[i] = heightWeight*math.Log(peak.height) - placeWeight*(p.X.surprise(real(peak.at))+p.Y.surprise(imag(peak.at)))
	}
	if p.Seen > 0 {
		scores[len(peaks)] = heightWeight*math.Log(hiddenBelow) - placeWeight*2*usualSurprise + math.Log((p.Hidden+neverHidden)/p.Seen)
	}
	return scores
}

// pass moves a message halfway to what the sender now believes, leaving out what it heard from the receiver.
func pass(message, receiver, sender, heard []float64, fit func(receiver, sender int) float64) {
	var buffer [maxPeaks + 1]float64
	own := softmax(floats.SubTo(buffer[:len(sender)], sender, heard))
	for i := range message {
		sum := 1e-30
		for j, chance := range own {
			sum += chance * fit(i, j)
		}
		change := (math.Log(sum) - message[i]) / 2
		message[i] += change
		receiver[i] += change
	}
}

func (l layout) pairs(peaks [][]peak) (pairs []pair) {
	found := map[[2]int]int{}
	fitOf := func(from, to int) [][]float64 {
		if i, ok := found[[2]int{from, to}]; ok {
			return pairs[i].fit
		}
		p := pair{from: from, to: to, forward: make([]float64, len(peaks[to])+1), back: make([]float64, len(peaks[from])+1)}
		for range p.back {
			p.fit = append(p.fit, slices.Repeat([]float64{1}, len(p.forward)))
		}
		found[[2]int{from, to}] = len(pairs)
		pairs = append(pairs, p)
		return p.fit
	}
	for _, link := range l.Links {
		for i, row := range fitOf(link.From, link.To) {
			for j := range row {
				surprise := usualSurprise * float64(len(link.Spreads))
				if i < len(peaks[link.From]) && j < len(peaks[link.To]) {
					surprise = link.surprise(peaks[link.To][j].at - peaks[link.From][i].at)
				}
				row[j] = math.Exp(-linkWeight * surprise)
			}
		}
	}
	for _, points := range l.Apart {
		for i, a := range peaks[points[0]] {
			for j, b := range peaks[points[1]] {
				if z := squared(a.at-b.at) / (together * together); z < 3 && min(a.height, b.height) > hiddenBelow/3 {
					fitOf(points[0], points[1])[i][j] *= math.Exp(-sharingCost * math.Exp(-z))
				}
			}
		}
	}
	return pairs
}

func (l link) surprise(offset complex128) (sum float64) {
	for i, which := range l.Quantities {
		sum += l.Spreads[i].surprise(quantity(offset, which))
	}
	return sum
}

func softmax(scores []float64) []float64 {
	highest := floats.Max(scores)
	for i, score := range scores {
		scores[i] = math.Exp(score - highest)
	}
	floats.Scale(1/floats.Sum(scores), scores)
	return scores
}

// estimate is the one position that a belief comes to.
type estimate struct {
	at complex128
	// chance is that of the peaks there, and height theirs.
	chance, height float64
	hidden         bool
	// score is that of all the points together.
	score float64
}

// estimate returns the position with the least expected distance from the truth, by Weiszfeld's algorithm.
func (b belief) estimate() estimate {
	if len(b.peaks) == 0 {
		return estimate{hidden: true}
	}
	e := estimate{at: b.peaks[floats.MaxIdx(b.chances[:len(b.peaks)])].at, hidden: b.hidden() > 0.5}
	for range 8 {
		var sum complex128
		total := 0.0
		for i, p := range b.peaks {
			weight := (b.chances[i] + 1e-200) / math.Sqrt(squared(p.at-e.at)+4)
			sum += scaled(p.at, weight)
			total += weight
		}
		e.at = scaled(sum, 1/total)
	}
	for i, p := range b.peaks {
		if squared(p.at-e.at) < together*together {
			e.chance += b.chances[i]
			e.height = max(e.height, p.height)
		}
	}
	return e
}
