"""Persistent data: settings, the profile, the leaderboard, the current run and replays."""
