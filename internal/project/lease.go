package project

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"

	"labeler/internal/db"
	"labeler/internal/question"
	"labeler/internal/queue"
)

// Lease is what a signed lease string says. Nothing is stored for it, so a label
// is still taken after the hold on its image has ended, or after a restart.
type Lease struct {
	Image question.ImageID
	kind  queue.Kind
	nonce string
}

func leaseSecret(ctx context.Context, d *db.DB) ([]byte, error) {
	secret, err := db.ChangeDocument(ctx, d, "lease_secret", func(secret *string) error {
		if *secret == "" {
			*secret = rand.Text()
		}
		return nil
	})
	return []byte(secret), err
}

func (p *Project) sign(lease Lease, person question.PersonID) string {
	claim := fmt.Sprintf("%d.%d.%s", lease.Image, lease.kind, lease.nonce)
	mac := hmac.New(sha256.New, p.secret)
	fmt.Fprintf(mac, "%d.%s", person, claim)
	return fmt.Sprintf("%s.%x", claim, mac.Sum(nil)[:12])
}

// ParseLease checks that a lease string was issued to the person.
func (p *Project) ParseLease(person question.PersonID, signed string) (lease Lease, err error) {
	_, err = fmt.Sscanf(strings.ReplaceAll(signed, ".", " "), "%d %d %s", &lease.Image, &lease.kind, &lease.nonce)
	if err != nil || !hmac.Equal([]byte(signed), []byte(p.sign(lease, person))) {
		return Lease{}, question.Invalidf("lease", "this is not a lease that you were given; ask for the next image")
	}
	return lease, nil
}
