// What the labels of two public sets mean here: SLURP's intents, and the domains of SMP2017-ECDT.

const PLAY = 'play_music play_playlist play_favourites add_to_queue';
const SET = 'set_alarm set_timer set_reminder';
const WEATHER = 'get_weather get_forecast get_sun_times get_air_quality';
const SUMS = 'get_calculation get_conversion';

/** The tools that are right for each label of something that the built-in services do. */
const SERVED: Record<string, string> = {
  alarm_query: 'list_alarms',
  alarm_remove: 'cancel_alarm',
  alarm_set: SET,
  audio_volume_down: 'set_volume',
  audio_volume_up: 'set_volume',
  audio_volume_other: 'set_volume get_volume',
  audio_volume_mute: 'set_volume unmute stop_playback',
  // A calendar's events are kept as reminders.
  calendar_set: `${SET} add_todo`,
  calendar_query: 'list_alarms list_todos',
  calendar_remove: 'cancel_alarm',
  datetime_query: 'get_time',
  datetime_convert: 'get_time',
  lists_createoradd: 'add_todo add_list',
  lists_query: 'list_todos list_lists',
  lists_remove: 'complete_todo clear_todos remove_list',
  music_likeness: 'add_favourite add_to_playlist',
  music_dislikeness: 'remove_favourite next_track stop_playback',
  music_query: 'now_playing search_music',
  music_settings: 'set_repeat shuffle_queue seek_playback next_track previous_track',
  news_query: 'get_headlines',
  play_music: PLAY,
  play_podcasts: 'play_podcast next_track previous_track resume_playback seek_playback',
  play_radio: 'play_radio',
  qa_maths: SUMS,
  weather_query: WEATHER,

  calc: SUMS,
  datetime: 'get_time',
  music: `${PLAY} search_music`,
  news: 'get_headlines',
  radio: 'play_radio',
  schedule: `${SET} list_alarms cancel_alarm change_alarm`,
  weather: WEATHER,
};

/** The bench's library has no books, so a request for one may rightly end at any of these. */
const PARTLY_SERVED: Record<string, string> = {
  play_audiobook: `${PLAY} play_audiobook play_podcast resume_playback pause_playback`,
};

export interface Meaning {
  group: 'served' | 'partly served' | 'smart home' | 'foreign';
  tools: string[];
}

/** A label may also be the name of a tool. Any other is foreign. */
export function meaningOf(label: string, toolNames: readonly string[]): Meaning {
  if (Object.hasOwn(SERVED, label)) return { group: 'served', tools: String(SERVED[label]).split(' ') };
  if (Object.hasOwn(PARTLY_SERVED, label))
    return { group: 'partly served', tools: String(PARTLY_SERVED[label]).split(' ') };
  if (toolNames.includes(label)) return { group: 'served', tools: [label] };
  return { group: label.startsWith('iot_') ? 'smart home' : 'foreign', tools: [] };
}
