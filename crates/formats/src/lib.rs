//! File formats and pictures for the blockroute router.
