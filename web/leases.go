package web

import (
	"context"
	"time"

	"labeler/internal/project"
	"labeler/internal/queue"
)

func (s *Server) leaseRoutes() {
	route(s, annotator, "POST /leases/skip", "Give images back for someone else, or for later", s.skipLeases)
	route(s, annotator, "POST /leases/release", "Give images back unseen", s.releaseLeases)
	route(s, annotator, "POST /leases/renew", "Keep images for longer; the reply lists those that are still yours", s.renewLeases)
	route(s, annotator, "GET /vacancy", "Say why there is no image to hand out", s.getVacancy)
}

// LeaseList names images that the caller holds.
type LeaseList struct {
	Leases []string `json:"leases" maxItems:"500" nullable:"false"`
}

// parseLeases refuses the whole list if one lease is not the caller's.
func (s *Server) parseLeases(ctx context.Context, list LeaseList) (leases []project.Lease, err error) {
	leases = make([]project.Lease, len(list.Leases))
	for i, signed := range list.Leases {
		if leases[i], err = s.project.ParseLease(personOf(ctx).ID, signed); err != nil {
			return nil, err
		}
	}
	return leases, nil
}

func (s *Server) skipLeases(ctx context.Context, in *struct{ Body LeaseList }) (*struct{}, error) {
	leases, err := s.parseLeases(ctx, in.Body)
	for _, lease := range leases {
		s.project.Skip(personOf(ctx).ID, lease)
	}
	return nil, err
}

type leaseRelease struct {
	LeaseList
	After int `json:"after,omitempty" minimum:"0" maximum:"600" doc:"Seconds to wait first, in which they can be renewed."`
}

func (s *Server) releaseLeases(ctx context.Context, in *struct{ Body leaseRelease }) (*struct{}, error) {
	leases, err := s.parseLeases(ctx, in.Body.LeaseList)
	for _, lease := range leases {
		if in.Body.After > 0 {
			s.project.Renew(personOf(ctx).ID, lease, time.Duration(in.Body.After)*time.Second)
		} else {
			s.project.Release(personOf(ctx).ID, lease)
		}
	}
	return nil, err
}

func (s *Server) renewLeases(ctx context.Context, in *struct{ Body LeaseList }) (*reply[LeaseList], error) {
	leases, err := s.parseLeases(ctx, in.Body)
	held := []string{}
	for i, lease := range leases {
		if s.project.Renew(personOf(ctx).ID, lease, queue.LeaseTime) {
			held = append(held, in.Body.Leases[i])
		}
	}
	return respond(LeaseList{held}, err)
}

type vacancy struct {
	Reason project.Vacancy `json:"reason" enum:"no_questions,embedding,held,no_images,finished"`
}

func (s *Server) getVacancy(context.Context, *struct{}) (*reply[vacancy], error) {
	return respond(vacancy{s.project.Vacancy()}, nil)
}
