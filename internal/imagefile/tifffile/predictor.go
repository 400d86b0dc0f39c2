package tifffile

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// Predictors, from TIFF 6.0 and Adobe's technical note 3.
const (
	noPredictor         = 1
	horizontalPredictor = 2
	floatPredictor      = 3
)

// undoPredictor turns a row of differences into samples. The floating-point predictor leaves them big-endian.
func undoPredictor(predictor int, row []byte, shape blockShape, order binary.ByteOrder) error {
	size := shape.bits / 8
	switch {
	case predictor == noPredictor:
	case predictor == horizontalPredictor && shape.bits%8 == 0:
		accumulate(row, size, shape.samples, order)
	case predictor == floatPredictor && shape.bits%8 == 0:
		accumulate(row, 1, shape.samples, order)
		// The row holds every sample's highest byte, then every sample's second, and so on.
		count := len(row) / size
		for i, octet := range slices.Clone(row) {
			row[i%count*size+i/count] = octet
		}
	default:
		return fmt.Errorf("it uses predictor %d on samples of %d bits", predictor, shape.bits)
	}
	return nil
}

// accumulate adds to each number of size bytes the one that lies a pixel before it.
func accumulate(row []byte, size, samples int, order binary.ByteOrder) {
	for at := size * samples; at < len(row); at += size {
		here, before := row[at:], row[at-size*samples:]
		switch size {
		case 1:
			here[0] += before[0]
		case 2:
			order.PutUint16(here, order.Uint16(here)+order.Uint16(before))
		case 4:
			order.PutUint32(here, order.Uint32(here)+order.Uint32(before))
		case 8:
			order.PutUint64(here, order.Uint64(here)+order.Uint64(before))
		}
	}
}
