export const boards = {
  haveOne: 'I have a Xiaozhi ESP32 board',
  typeAddress: "On the board's Wi-Fi page, under Advanced, give this as its OTA address. It then says a code.",
  loopbackHint: 'A board cannot reach that address yet. Start the platform with --host 0.0.0.0.',
  asleep: 'Asleep',
  wakeIt: 'Wake it with its wake word or its button',
  alarmsHint: 'A board that is asleep cannot play or ring. It tells of a missed alarm when it wakes.',
  unencrypted: 'Its link is not encrypted',
  unencryptedHint:
    "Others on your network could listen in, and act as this board. It trusts only public certificates: put the platform behind one, such as Let's Encrypt's, and give the board that https address.",
};
