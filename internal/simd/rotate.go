package simd

// Rotate does to x what both sides of an integer product go through before they are rounded. It is
// linear, so a layer can fold it into its weights. The length of x is a multiple of 64.
func Rotate(x []float32) {
	mustDivide(rotation, len(x))
	active.int8.rotate(x, x)
}

// RotateColumns is [Rotate] for each column of m.
func RotateColumns(m Matrix) {
	mustDivide(rotation, m.Rows)
	for distance := 1; distance < rotation; distance *= 2 {
		for i := range m.Rows {
			if i&distance == 0 {
				sum, difference := m.Row(i), m.Row(i+distance)
				Axpy(1, difference, sum)
				Scale(difference, -2, difference)
				Axpy(1, sum, difference)
			}
		}
	}
}

// rotateInto returns a rotated copy of m, in memory that it reuses.
func (k *int8Kernels) rotateInto(memory *[]float32, m Matrix) Matrix {
	mustDivide(rotation, m.Cols)
	*memory = resized(*memory, m.Rows*m.Cols)
	rotated := AsMatrix(*memory, m.Rows, m.Cols)
	if m.Stride == m.Cols {
		k.rotate(rotated.Data, m.Data[:len(rotated.Data)])
		return rotated
	}
	for i := range m.Rows {
		k.rotate(rotated.Row(i), m.Row(i))
	}
	return rotated
}

// rotateGo sets dst to the Hadamard transforms of every 64 values of x.
func rotateGo(dst, x []float32) {
	copy(dst, x)
	for start := 0; start < len(x); start += rotation {
		v := dst[start : start+rotation]
		for distance := 1; distance < rotation; distance *= 2 {
			for i := range v {
				if i&distance == 0 {
					v[i], v[i+distance] = v[i]+v[i+distance], v[i]-v[i+distance]
				}
			}
		}
	}
}
