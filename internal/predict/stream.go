package predict

import (
	"context"
	"errors"
	"sync"

	"labeler/internal/catalog"
	"labeler/internal/cores"
	"labeler/internal/imagefile"
)

// spareFiles is how many files are open beyond one for each core, so that no core waits for a disk or a bucket.
const spareFiles = 4

// result is an item's row or the rows of a stretch of film, and any failure after them, once it is ready.
type result struct {
	ready chan struct{}
	rows  []Row
	err   error
}

// stream predicts items on all cores, and delivers them in order. It holds a
// few files and a few rows of each, however many there are.
type stream struct {
	predictor Predictor
	reader    *catalog.Reader
	wanted    func(path string) bool
	// cores has a place for each item that is being predicted.
	cores   chan struct{}
	running sync.WaitGroup
}

// visitor hears, from one goroutine, of each row and fault of a file, and then that the file is done.
type visitor struct {
	row      func(Row) error
	fault    func(*catalog.FileError)
	fileDone func()
}

func (p Predictor) each(ctx context.Context, reader *catalog.Reader, wanted func(path string) bool, v visitor) error {
	s := &stream{predictor: p, reader: reader, wanted: wanted, cores: make(chan struct{}, cores.Count())}
	defer s.running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	files := make(chan chan *result, cores.Count()+spareFiles)
	var walkErr error
	s.running.Go(func() {
		defer close(files)
		walkErr = s.walk(ctx, files)
	})
	for results := range files {
		for r := range results {
			<-r.ready
			if err := v.deliver(r); err != nil {
				return err
			}
		}
		v.fileDone()
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return walkErr
}

func (v visitor) deliver(r *result) error {
	for _, row := range r.rows {
		if err := v.row(row); err != nil {
			return err
		}
	}
	if fault, ok := errors.AsType[*catalog.FileError](r.err); ok {
		v.fault(fault)
		return nil
	}
	return r.err
}

// walk starts to read each file once there is room for it.
func (s *stream) walk(ctx context.Context, files chan<- chan *result) error {
	return s.reader.Walk(ctx, func(entry imagefile.Entry) {
		if !s.wanted(entry.Path) {
			return
		}
		results := make(chan *result, 2*cores.Count())
		if send(ctx, files, results) == nil {
			s.running.Go(func() { s.read(ctx, entry, results) })
		}
	})
}

// read starts to predict each of a file's items once a core is free.
func (s *stream) read(ctx context.Context, entry imagefile.Entry, results chan<- *result) {
	defer close(results)
	err := s.reader.Read(ctx, entry, func(item catalog.Loose) error {
		_, err := s.start(ctx, results, func() ([]Row, error) {
			row, err := s.predictor.Predict(ctx, item)
			if err != nil {
				return nil, err
			}
			return []Row{row}, nil
		})
		return err
	}, func(film *catalog.LooseFilm) error { return s.readFilm(ctx, film, results) })
	if err != nil {
		failure := &result{ready: make(chan struct{}), err: err}
		close(failure.ready)
		_ = send(ctx, results, failure) // it fails only once nobody listens
	}
}

func (s *stream) readFilm(ctx context.Context, film *catalog.LooseFilm, results chan<- *result) error {
	for _, stretch := range Stretches(film) {
		ready, err := s.start(ctx, results, func() (rows []Row, _ error) {
			for row, err := range s.predictor.Frames(ctx, film, stretch) {
				if err != nil {
					return rows, err
				}
				rows = append(rows, row)
			}
			return rows, nil
		})
		if err != nil {
			return err
		}
		defer func() { <-ready }()
	}
	return nil
}

// start takes the next place among the results, and does the work once a core is free.
func (s *stream) start(ctx context.Context, results chan<- *result, work func() ([]Row, error)) (ready <-chan struct{}, _ error) {
	r := &result{ready: make(chan struct{})}
	if err := send(ctx, results, r); err != nil {
		return nil, err
	}
	s.cores <- struct{}{}
	s.running.Go(func() {
		r.rows, r.err = work()
		<-s.cores
		close(r.ready)
	})
	return r.ready, nil
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
