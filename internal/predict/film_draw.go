package predict

import (
	"context"
	"errors"
	"image"
	"image/color"
	"io"
	"iter"
	"math"

	"labeler/internal/catalog"
	"labeler/internal/question"
	"labeler/internal/video"
)

// Likely is the likelihood below which a point is doubtful. It is where DeepLabCut's users cut.
const Likely = 0.6

// palette is Okabe and Ito's, whose colours the colour-blind can tell apart.
var palette = []color.NRGBA{
	{86, 180, 233, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {240, 228, 66, 255},
	{204, 121, 167, 255}, {0, 114, 178, 255}, {213, 94, 0, 255},
}

var errEnough = errors.New("no more rows are wanted")

// drawFilm writes the film of the rows that each visits, with their points on it.
func drawFilm(ctx context.Context, w io.Writer, film *catalog.LooseFilm, questions question.Questions, each func(visit func(Row) error) error) error {
	next, stop := iter.Pull2(film.Range(ctx, 0, film.Frames, film.Size()))
	defer stop()
	return video.Encode(ctx, w, film.Size(), film.MeanRate(), func(yield func(video.Frame, error) bool) {
		err := each(func(row Row) error {
			frame, err, _ := next()
			for i := 0; frame.Image != nil && i < len(questions); i++ {
				drawPoints(frame.Image, &questions[i], row.Answer(questions[i].ID))
			}
			if !yield(frame, err) {
				return errEnough
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			yield(video.Frame{}, err)
		}
	})
}

// Answer returns the people's answer to a question, whose points are certain, or else the model's.
func (r Row) Answer(q question.QuestionID) question.Guess {
	answer, labelled := r.Label.Answers.For(q)
	if !labelled && !r.Label.Unnameable {
		guess, _ := r.For(q)
		return guess
	}
	certain := question.Guess{Answer: answer, Confidence: 1}
	for range answer.Points {
		certain.PointConfidence = append(certain.PointConfidence, 1)
	}
	return certain
}

// drawPoints draws the skeleton, a disc for each likely point and a ring for each doubtful one.
func drawPoints(frame *image.NRGBA, q *question.Question, guess question.Guess) {
	radius := max(3, float64(frame.Rect.Dx()+frame.Rect.Dy())/320)
	for _, bone := range q.Skeleton {
		from := guess.Point(bone[0])
		to := guess.Point(bone[1])
		length, both := from.Distance(to)
		for along := 0.0; both && along < length; along++ {
			at := question.Point{X: from.X + (to.X-from.X)*along/length, Y: from.Y + (to.Y-from.Y)*along/length}
			drawRing(frame, at, 0, radius/4, color.NRGBA{255, 255, 255, 255})
		}
	}
	for k, point := range guess.Points {
		if point.Hidden {
			continue
		}
		hole := 0.0
		if guess.PointConfidence[k] < Likely {
			hole = 0.6 * radius
		}
		drawRing(frame, point, hole, radius, palette[k%len(palette)])
	}
}

func drawRing(frame *image.NRGBA, centre question.Point, inner, outer float64, ink color.NRGBA) {
	reach := int(outer) + 2
	area := image.Rect(-reach, -reach, reach, reach).Add(image.Pt(int(centre.X), int(centre.Y))).Intersect(frame.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			distance := math.Hypot(float64(x)+0.5-centre.X, float64(y)+0.5-centre.Y)
			cover := max(0, min(1, outer+0.5-distance, distance+1-inner))
			pixel := frame.Pix[frame.PixOffset(x, y):]
			for i, level := range []uint8{ink.R, ink.G, ink.B} {
				pixel[i] = uint8(float64(pixel[i])*(1-cover) + float64(level)*cover)
			}
		}
	}
}
