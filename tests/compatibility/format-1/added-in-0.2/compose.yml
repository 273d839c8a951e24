services:
  db:
    image: postgres:15
  queue:
    image: redis:6
