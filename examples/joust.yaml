rules: drache-mounted
fighters:
  - name: Sir Edwy
    dice: [7, 20]
  - name: The Grey Rider
    dice: [12, 9]
moves:
  - "Sir Edwy: charge"
  - "The Grey: charge | rides with the visor up"
  - "The Grey: charge"
  - "Sir Edwy: charge | aims for the crest"
  - "The Grey: submit | salutes from the mud"
