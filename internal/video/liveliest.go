package video

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	// A frame is compared in cells, cellsAcross on its longer side.
	cellsAcross = 48
	// A frame's novelty is that of its most novel square of novelSide cells, since an animal is in one place.
	novelSide = 4
	// noise, in grey levels, keeps a cell that never changes from magnifying the least change.
	noise = 4
)

// Liveliest returns the index of the frame that differs most from the clip's background, which is the
// median of them all. Changes of exposure count for nothing, and places that always stir count for little.
func Liveliest(frames []*image.NRGBA) int {
	cell := max(1, max(frames[0].Rect.Dx(), frames[0].Rect.Dy())/cellsAcross)
	grid := frames[0].Rect.Size().Div(cell)
	levels := make([][]float64, len(frames))
	for i, frame := range frames {
		levels[i] = cellLevels(frame, cell, grid)
	}
	background := medians(levels)
	changes := make([][]float64, len(frames))
	for i := range levels {
		changes[i] = changesFrom(background, levels[i])
	}
	usual := medians(changes)
	best, most := 0, 0.0
	for i, change := range changes {
		for at := range change {
			change[at] /= usual[at] + noise
		}
		if novelty := highestSquare(change, grid); novelty > most {
			best = i
			most = novelty
		}
	}
	return best
}

func cellLevels(frame *image.NRGBA, cell int, grid image.Point) []float64 {
	levels := make([]float64, grid.X*grid.Y)
	for y := range grid.Y * cell {
		row := frame.Pix[y*frame.Stride:]
		for x := range grid.X * cell {
			levels[y/cell*grid.X+x/cell] += float64(row[4*x+1]) / float64(cell*cell)
		}
	}
	return levels
}

// medians returns the median of each column.
func medians(rows [][]float64) []float64 {
	middle, column := make([]float64, len(rows[0])), make([]float64, len(rows))
	for at := range middle {
		for i, row := range rows {
			column[i] = row[at]
		}
		slices.Sort(column)
		middle[at] = column[(len(column)-1)/2]
	}
	return middle
}

// changesFrom returns what brightening or darkening the background leaves unexplained.
func changesFrom(background, levels []float64) []float64 {
	offset, gain := stat.LinearRegression(background, levels, nil, false)
	if math.IsNaN(gain) {
		offset = stat.Mean(levels, nil)
		gain = 0
	}
	changes := make([]float64, len(levels))
	for at, level := range levels {
		changes[at] = math.Abs(level - offset - gain*background[at])
	}
	return changes
}

func highestSquare(values []float64, grid image.Point) (highest float64) {
	for at := range values {
		sum := 0.0
		for y := at / grid.X; y < min(at/grid.X+novelSide, grid.Y); y++ {
			for x := at % grid.X; x < min(at%grid.X+novelSide, grid.X); x++ {
				sum += values[y*grid.X+x]
			}
		}
		highest = max(highest, sum)
	}
	return highest
}
