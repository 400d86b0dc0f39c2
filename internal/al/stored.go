package al

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"labeler/internal/simd"
)

// What is read from a file is held to bounds within which no product overflows.
const (
	maxStoredValue = 1e12
	maxStoredSide  = 1 << 24
	maxStoredGamma = 1e4
)

// ErrMalformed says that stored data does not fit together.
var ErrMalformed = errors.New("its parts do not fit together")

// MarshalBinary writes the numbers of rows and of columns, and then the rows, all little-endian in four bytes each.
func (m Matrix) MarshalBinary() (data []byte, err error) {
	data = make([]byte, 0, 8+4*m.Rows*m.Cols)
	data = binary.LittleEndian.AppendUint32(data, uint32(m.Rows))
	data = binary.LittleEndian.AppendUint32(data, uint32(m.Cols))
	for i := 0; i < m.Rows && err == nil; i++ {
		data, err = binary.Append(data, binary.LittleEndian, m.Row(i))
	}
	return data, err
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (m *Matrix) UnmarshalBinary(data []byte) error {
	if len(data) < 8 {
		return ErrMalformed
	}
	rows := int(binary.LittleEndian.Uint32(data))
	cols := int(binary.LittleEndian.Uint32(data[4:]))
	if max(rows, cols) > maxStoredSide || len(data) != 8+4*rows*cols {
		return ErrMalformed
	}
	*m = NewMatrix(rows, cols)
	if _, err := binary.Decode(data[8:], binary.LittleEndian, m.Data[:rows*cols]); err != nil || !bounded(m.Data...) {
		return ErrMalformed
	}
	return nil
}

// bounded is false for NaN.
func bounded(values ...float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return abs(v) > maxStoredValue || math.IsNaN(float64(v)) })
}

// Width returns the length of what the projection makes of an input, or false if it does not suit that input.
func (p *Projection) Width(input int) (int, bool) {
	width := input
	if p.Axes.Rows > 0 {
		width = p.Axes.Rows
	}
	if p.Constant != 0 {
		width++
	}
	meanFits := len(p.Mean) == input || len(p.Mean) == 0 && p.Axes.Rows > 0
	return width, meanFits && (p.Axes.Rows == 0 || p.Axes.Cols == input) && bounded(p.Mean...) && bounded(p.Constant)
}

// Width is Projection.Width for a graph.
func (g *Graph) Width(input int) (int, bool) {
	return input, g.Features.Rows > 0 && g.Features.Cols == input && g.Spread.Rows == g.Features.Rows && g.Spread.Cols == input
}

// Fits reports whether there are scores, and they suit an input of this length.
func (s Scores) Fits(input int) bool {
	return input > 0 && s.Weights.Cols == input && s.Weights.Rows > 0 && len(s.Biases) == s.Weights.Rows && bounded(s.Biases...)
}

// StoredModel is as much of a Model as Predict reads.
type StoredModel struct {
	Gamma float32 `json:"gamma"`
	Noise float32 `json:"noise"`
	// Owner is the process that predicts each output.
	Owner     []int           `json:"owner"`
	Processes []StoredProcess `json:"processes"`
}

// StoredProcess holds the fields of an exact process. It has Alpha for means alone, or else the two that give variances too.
type StoredProcess struct {
	Support     Matrix `json:"support"`
	Alpha       Matrix `json:"alpha"`
	InverseRoot Matrix `json:"inverse_root"`
	Whitened    Matrix `json:"whitened"`
}

// Store returns what Predict needs, with or without variances. The model must be exact, with an RBF kernel.
func (m *Model) Store(withVariance bool) (StoredModel, error) {
	stored := StoredModel{Noise: m.Noise(), Owner: m.owner}
	for _, process := range m.processes {
		kernel, _ := process.prior()
		rbf, isRBF := kernel.(RBF)
		e, isExact := process.(*exact)
		if !isRBF || !isExact {
			return stored, errors.New("only a Gaussian process with the RBF kernel can be saved")
		}
		stored.Gamma = rbf.Gamma
		p := StoredProcess{Support: e.support, Alpha: e.alpha}
		if withVariance {
			p = StoredProcess{Support: e.support, InverseRoot: e.inverseRoot, Whitened: e.whitened}
		}
		stored.Processes = append(stored.Processes, p)
	}
	return stored, nil
}

// Restore returns a model for features of the given width. It can Predict as it was stored for, and cannot learn.
func (s StoredModel) Restore(width int, withVariance bool) (*Model, error) {
	unowned := func(owner int) bool { return owner < 0 || owner >= len(s.Processes) }
	kernelFits := s.Gamma > 0 && s.Gamma <= maxStoredGamma && s.Noise > 0 && bounded(s.Noise)
	if !kernelFits || len(s.Owner) < FirstAnswer || slices.ContainsFunc(s.Owner, unowned) {
		return nil, ErrMalformed
	}
	m := &Model{owner: s.Owner}
	for _, p := range s.Processes {
		if !p.fits(width, len(s.Owner), withVariance) {
			return nil, ErrMalformed
		}
		m.processes = append(m.processes, &exact{
			kernel: RBF{Gamma: s.Gamma}, noise: s.Noise,
			support: p.Support, alpha: p.Alpha, inverseRoot: p.InverseRoot, whitened: p.Whitened,
		})
	}
	return m, nil
}

func (p StoredProcess) fits(width, outputs int, withVariance bool) bool {
	const longest = 1.001
	n := p.Support.Rows
	if n > 0 && p.Support.Cols != width {
		return false
	}
	for i := range n {
		if simd.Dot(p.Support.Row(i), p.Support.Row(i)) > longest {
			return false
		}
	}
	if withVariance {
		return p.Whitened.Rows <= outputs && p.Whitened.Cols == n && p.InverseRoot.Rows == n && p.InverseRoot.Cols == n
	}
	return p.Alpha.Rows <= outputs && p.Alpha.Cols == n
}
