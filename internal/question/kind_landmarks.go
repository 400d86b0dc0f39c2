package question

import (
	"math"
	"slices"
)

// Landmarks asks where each of a question's points lies.
const Landmarks Kind = "landmarks"

func init() { kinds[Landmarks] = landmarks{} }

// landmarkTolerance is the share of the image's diagonal by which two placings may differ without conflict.
const landmarkTolerance = 0.02

type landmarks struct{}

func (landmarks) traits() Traits {
	return Traits{Metric: "median_distance", HasPoints: true, Example: "pose=nose,tail"}
}

func (landmarks) define(q *Question, text string) (err error) {
	q.Points, err = splitNames(text, ',')
	return err
}

func (landmarks) validate(q *Question) error {
	if len(q.Points) == 0 || len(q.Points) > MaxPoints {
		return Invalidf(q.Name, "landmarks need 1 to %d named points, as in %s=nose,tail", MaxPoints, q.Name)
	}
	for _, point := range q.Points {
		if err := checkName(q.Name, "point", point); err != nil {
			return err
		}
	}
	for _, bone := range q.Skeleton {
		if bone[0] == bone[1] || slices.Min(bone[:]) < 0 || slices.Max(bone[:]) >= len(q.Points) {
			return Invalidf(q.Name, "each line of the skeleton must join two of the points")
		}
	}
	return nil
}

func (landmarks) describe(q *Question) string { return describeNames(q.Points, "point", "points") }

func (landmarks) parse(q *Question, wire any) (Answer, error) {
	named, ok := wire.(map[string]any)
	if !ok || len(named) == 0 {
		return Answer{}, Invalidf(q.Name, "the answer must give each point as [x, y] or null")
	}
	for name := range named {
		if !slices.Contains(q.Points, name) {
			return Answer{}, Invalidf(q.Name+"."+name, "there is no such point")
		}
	}
	// A client that has not heard of the newest points leaves out the last ones.
	points := make([]Point, len(named))
	for i := range points {
		value, given := named[q.Points[i]]
		point, ok := parsePoint(value)
		if !given || !ok {
			return Answer{}, Invalidf(q.Name+"."+q.Points[i], "the point must be [x, y], or null if it is not visible")
		}
		points[i] = point
	}
	return Answer{Points: points}, nil
}

func parsePoint(wire any) (Point, bool) {
	pair, _ := wire.([]any)
	if len(pair) != 2 {
		return Point{Hidden: true}, wire == nil
	}
	x, xOK := pair[0].(float64)
	y, yOK := pair[1].(float64)
	return Point{X: x, Y: y}, xOK && yOK
}

// format leaves out the points that were added since the answer was given: null would say that they are not visible.
func (landmarks) format(q *Question, a Answer) any {
	points := make(map[string]any, len(q.Points))
	for i, name := range q.Points[:min(len(q.Points), len(a.Points))] {
		points[name] = nil
		if p := a.Points[i]; !p.Hidden {
			points[name] = []any{p.X, p.Y}
		}
	}
	return points
}

func (landmarks) check(q *Question, a Answer, image Image) error {
	if len(a.Points) > len(q.Points) {
		return Invalidf(q.Name, "there are only %d points", len(q.Points))
	}
	for i, p := range a.Points {
		inside := within(p.X, 0, float64(image.Width)) && within(p.Y, 0, float64(image.Height))
		if !inside && !p.Hidden {
			return Invalidf(q.Name+"."+q.Points[i], "(%v, %v) is outside the %d by %d image", p.X, p.Y, image.Width, image.Height)
		}
	}
	return nil
}

func (landmarks) whole(q *Question, a Answer) bool     { return len(a.Points) >= len(q.Points) }
func (landmarks) current(_ *Question, a Answer) Answer { return a }

// combine takes the median of each point that was placed by at least half of those who were asked for it.
func (landmarks) combine(q *Question, answers []Answer) (combined Answer) {
	for i := range q.Points {
		asked := slices.DeleteFunc(slices.Clone(answers), func(a Answer) bool { return i >= len(a.Points) })
		if len(asked) == 0 {
			break
		}
		combined.Points = append(combined.Points, combinePoint(asked, i))
	}
	return combined
}

func combinePoint(answers []Answer, i int) Point {
	placed := slices.DeleteFunc(slices.Clone(answers), func(a Answer) bool { return a.Points[i].Hidden })
	if 2*len(placed) < len(answers) {
		return Point{Hidden: true}
	}
	return Point{
		X: median(placed, func(a Answer) float64 { return a.Points[i].X }),
		Y: median(placed, func(a Answer) float64 { return a.Points[i].Y }),
	}
}

func (l landmarks) conflict(q *Question, a, b Answer, image Image) bool {
	reach := landmarkTolerance * math.Hypot(float64(image.Width), float64(image.Height))
	return slices.ContainsFunc(l.misses(nil, q, a, b), func(distance float64) bool { return distance > reach })
}

func (landmarks) ratings(*Question, Answer) []float64 { return nil }

// misses are the distances between the points that both answers place.
func (landmarks) misses(dst []float64, _ *Question, guess, truth Answer) []float64 {
	for i, p := range truth.Points {
		if distance, ok := p.Distance(guess.Point(i)); ok {
			dst = append(dst, distance)
		}
	}
	return dst
}

// surprise is 0: a model that leaves out one label places points too coarsely to doubt a person.
func (landmarks) surprise(*Question, Guess, Answer) float64 { return 0 }

// pack keeps the position of a point thought hidden, which is scored where it was in fact visible.
func (landmarks) pack(dst []float32, _ *Question, guess Guess) []float32 {
	for _, point := range guess.Points {
		dst = append(dst, float32(point.X), float32(point.Y))
	}
	return dst
}

func (landmarks) unpack(_ *Question, packed []float32) Guess {
	points := make([]Point, len(packed)/2)
	for i := range points {
		points[i] = Point{X: float64(packed[2*i]), Y: float64(packed[2*i+1])}
	}
	return Guess{Answer: Answer{Points: points}}
}

func (landmarks) columns(q *Question) []string {
	columns := make([]string, 0, 2*len(q.Points))
	for _, point := range q.Points {
		columns = append(columns, point+"_x", point+"_y")
	}
	return columns
}

func (landmarks) cells(q *Question, a Answer) []Cell {
	cells := make([]Cell, 2*len(q.Points))
	for i := range q.Points {
		if p := a.Point(i); !p.Hidden {
			cells[2*i] = NumberCell(p.X)
			cells[2*i+1] = NumberCell(p.Y)
		}
	}
	return cells
}

// fromCells takes fewer cells than there are columns, from a table that lacks the newest points.
func (landmarks) fromCells(q *Question, cells []Cell, _ ClassFinder) (Answer, error) {
	points := make([]Point, len(cells)/2)
	for i := range points {
		switch x, y := cells[2*i], cells[2*i+1]; {
		case x.IsNumber && y.IsNumber:
			points[i] = Point{X: x.Number, Y: y.Number}
		case x == Cell{} && y == Cell{}:
			points[i] = Point{Hidden: true}
		default:
			return Answer{}, Invalidf(q.Name+"."+q.Points[i], "the point needs a number for both x and y, or neither")
		}
	}
	return Answer{Points: points}, nil
}

func (landmarks) doubtColumns(q *Question) []string {
	columns := make([]string, len(q.Points))
	for i, point := range q.Points {
		columns[i] = point + ConfidenceSuffix
	}
	return columns
}

func (landmarks) doubtCells(q *Question, guess Guess) []Cell {
	cells := make([]Cell, len(q.Points))
	for i := range cells {
		cells[i] = NumberCell(0)
		if i < len(guess.PointConfidence) {
			cells[i].Number = guess.PointConfidence[i]
		}
	}
	return cells
}
